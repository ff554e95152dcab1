<?xml version="1.0" encoding="UTF-8"?>
<manifest xmlns="http://www.imsglobal.org/xsd/imscp_v1p1" identifier="manifest_{{ tag }}">
<organizations/>
<resources>
{% for resource in resources %}
<resource identifier="{{ resource.identifier }}" type="{{ resource.type }}" href="{{ resource.files[0] }}">
  {% for name in resource.files %}
  <file href="{{ name }}"/>
  {% endfor %}
  {% for identifier in resource.needs %}
  <dependency identifierref="{{ identifier }}"/>
  {% endfor %}
</resource>
{% endfor %}
</resources>
</manifest>
