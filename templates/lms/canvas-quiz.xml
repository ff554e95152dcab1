<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ id }}" title="{{ printable(title)[:250] }}">
<section ident="root_section">
{% for slot, items in groups %}
<section ident="{{ id }}_group{{ loop.index }}" title="{{ printable(slot.name) }}">
<selection_ordering><selection>
  <selection_number>1</selection_number>
  <selection_extension><points_per_item>{{ points(slot.marks) }}</points_per_item></selection_extension>
</selection></selection_ordering>
{% for item in items %}
{{ item | safe }}
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
