<?xml version="1.0" encoding="UTF-8"?>
<assessmentTest xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" identifier="{{ id }}" title="{{ printable(title) }}">
<outcomeDeclaration identifier="SCORE" cardinality="single" baseType="float"/>
<testPart identifier="questions" navigationMode="nonlinear" submissionMode="individual">
<itemSessionControl maxAttempts="1" showFeedback="false"/>
{% for slot, names in sections %}
<assessmentSection identifier="question-{{ loop.index }}" title="{{ printable(slot.name) }}" visible="true">
  <selection select="1"/>
  {% for name in names %}
  <assessmentItemRef identifier="{{ name }}" href="{{ name }}.xml"/>
  {% endfor %}
</assessmentSection>
{% endfor %}
</testPart>
<outcomeProcessing>
  <setOutcomeValue identifier="SCORE"><sum><testVariables variableIdentifier="SCORE"/></sum></setOutcomeValue>
</outcomeProcessing>
</assessmentTest>
