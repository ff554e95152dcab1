<?xml version="1.0" encoding="UTF-8"?>
<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" identifier="item-{{ question.code }}" title="{{ printable(question.name) }}" xml:lang="{{ question.language.code }}" adaptive="false" timeDependent="false">
{% for gap, worth, answers in gaps %}
{% set box = "BOX%d" % loop.index %}
{% if gap.options %}
<responseDeclaration identifier="{{ box }}" cardinality="single" baseType="identifier">
  <correctResponse><value>{{ box }}_{{ (answers | map(attribute="right") | list).index(true) + 1 }}</value></correctResponse>
{% else %}
<responseDeclaration identifier="{{ box }}" cardinality="single" baseType="{{ 'float' if gap.spans else 'string' }}">
  {% if answers %}
  <correctResponse><value>{{ gap.key }}</value></correctResponse>
  {% endif %}
{% endif %}
</responseDeclaration>
{% endfor %}
<outcomeDeclaration identifier="SCORE" cardinality="single" baseType="float"><defaultValue><value>0</value></defaultValue></outcomeDeclaration>
<outcomeDeclaration identifier="MAXSCORE" cardinality="single" baseType="float"><defaultValue><value>{{ points(question.marks) }}</value></defaultValue></outcomeDeclaration>
<outcomeDeclaration identifier="FEEDBACK" cardinality="multiple" baseType="identifier"/>
<itemBody>
{{ body | safe }}
</itemBody>
<responseProcessing>
{# A person gives the score of a written answer. #}
{% if not question.essay_lines %}
<setOutcomeValue identifier="SCORE"><baseValue baseType="float">0</baseValue></setOutcomeValue>
{% endif %}
<setOutcomeValue identifier="FEEDBACK"><multiple><baseValue baseType="identifier">SOLUTION</baseValue></multiple></setOutcomeValue>
{% for gap, worth, answers in gaps %}
{% set box = "BOX%d" % loop.index %}
{% if answers %}
<responseCondition>
  {% for answer in answers %}
  {% set branch = "responseIf" if loop.first else "responseElseIf" %}
  <{{ branch }}>
    {% if gap.options %}
    <match><variable identifier="{{ box }}"/><baseValue baseType="identifier">{{ box }}_{{ loop.index }}</baseValue></match>
    {% elif gap.spans %}
    <and>
      <gte><variable identifier="{{ box }}"/><baseValue baseType="float">{{ decimal(answer.match.low) }}</baseValue></gte>
      <lte><variable identifier="{{ box }}"/><baseValue baseType="float">{{ decimal(answer.match.high) }}</baseValue></lte>
    </and>
    {% else %}
    <stringMatch caseSensitive="false"><variable identifier="{{ box }}"/><baseValue baseType="string">{{ answer.match }}</baseValue></stringMatch>
    {% endif %}
    <setOutcomeValue identifier="SCORE"><sum><variable identifier="SCORE"/><baseValue baseType="float">{{ points(worth * answer.credit) }}</baseValue></sum></setOutcomeValue>
    {% if answer.feedback %}
    <setOutcomeValue identifier="FEEDBACK"><multiple><variable identifier="FEEDBACK"/><baseValue baseType="identifier">{{ notes[answer.feedback] }}</baseValue></multiple></setOutcomeValue>
    {% endif %}
  </{{ branch }}>
  {% endfor %}
</responseCondition>
{% endif %}
{% endfor %}
{% if not question.essay_lines %}
{# Six shares of 1/6 must make 1. #}
<setOutcomeValue identifier="SCORE"><divide><round><product><variable identifier="SCORE"/><baseValue baseType="float">100000</baseValue></product></round><baseValue baseType="float">100000</baseValue></divide></setOutcomeValue>
{% endif %}
</responseProcessing>
{% for note, identifier in notes.items() %}
<modalFeedback outcomeIdentifier="FEEDBACK" identifier="{{ identifier }}" showHide="show"><p>{{ printable(note) }}</p></modalFeedback>
{% endfor %}
<modalFeedback outcomeIdentifier="FEEDBACK" identifier="SOLUTION" showHide="show">
{{ solution | safe }}
</modalFeedback>
</assessmentItem>
