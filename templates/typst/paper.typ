<% set is_form = not paper.is_solution %>
<% set is_nameless = is_form and not heading.owner %>
<% set is_apart = is_form and paper.has_answer_sheet %>
<% macro how_to_fill_in() %>
<% if paper.questions | map(attribute="parts") | sum(start=()) | selectattr("grid.ticks") | first is defined %>
#text(0.82em)[<< text("Write only the answer in each box. Put a cross in a square to choose it; to take that back, fill the square in.") >>]
<% endif %>
<% endmacro %>
<% macro part_of_question(part, kept) %>
<% set has_boxes = is_form and not is_apart %>
<% if has_boxes and paper.is_compact and not (part.options or part.working_lines or part.grid is long) and part.grid | breadth <= 0.55 %>
#forms.row-part([<< part.letter >>], [<< part.marks | marks >>], [<< part.prompt >>], kept: << kept | safe >>)[<< part.grid | grid >>]
<% else %>
#part(
  [<< part.letter >>], [<< part.marks | marks >>], [<< part.prompt >>],
  options: (<% for option in part.options if not (has_boxes and part.grid.ticks) %>[<< option >>],<% endfor %>),
  lines: << (part | room if has_boxes else part.working_lines if is_form and not part.is_room_set else 0) | safe >>,
  long: << (part.grid is long or part.grid.lines > 0 or (is_form and part.working_lines * paper.type_size > 200)) | lower | safe >>,
  kept: << kept | safe >>,
)[<% if has_boxes %><< part | answers >><% elif not is_form %><< part.grid | grid >><% endif %>
<%- if is_form and part.is_room_set %>#forms.room(<< part.working_lines | safe >>)<% endif %>]
<% endif %>
<% endmacro %>
#import "style.typ": *
#show: sheet.with(
  paper: "<< look.paper | safe >>",
  name: [<< heading.title >>],
  running: [<% if look.course %><< look.course >> · <% endif %><< heading.title >>],
  owner: <% if is_nameless %>forms.running-name[<< text("Name") >>:]<% else %>[<< heading.owner >>]<% endif %>,
  code: [<< heading.code >>],
)
<% if paper.type_size != 11 %>
#set text(<< paper.type_size | safe >>pt)
<% endif %>
<% if is_built_in and not is_apart %>
<# Typst sets every document again to number its pages, but then reuses a block whole. No page break may be inside. #>
#show: block.with(width: 100%)
<% endif %>
<% block title %>
#masthead((<% for line in (look.header, look.course) if line %>[<< line >>],<% endfor %>), [<< heading.title >>], <% if logo %>"logo.svg"<% else %>none<% endif %>)
<% endblock %>
#student[
<% if is_nameless %>
#forms.identity(<< (3.1 * [paper.type_size, 11] | max) | round(1) | safe >>pt<% for label, _ in heading.details[:2] %>, [<< label >>:]<% endfor %>)
<% endif %>
<% for label, value in heading.details if value %>
#box[<< label >>:~#strong[<< value >>]] #h(1.2em)
<% endfor %>
#h(1fr) #box[<< text("Total:") >> #strong[<< paper.marks | marks >>]]
]

<< paper.instructions | blocks >>

<% if is_apart %>
#strong[<< text("Give your answers on the answer sheet at the end. Only that sheet is marked.") >>]
<% elif is_form %>
<< how_to_fill_in() >>
<% endif %>

<% for question in paper.questions %>
<% filter apart(loop.index if is_built_in else 0) %>
<% if question.section %>
#section[<< question.section | blocks >>]
<% endif %>
#question([<< text("Question %(number)s", number=question.number) >><% if question.title %>: << question.title >><% endif %>], [<< question.marks | marks >>])

<% if loop.first %>
<# It may part from its boxes: to move both on would leave the title alone on its page. #>
#[#let keep = block.with(width: 100%)
<< question.body | body >>
]
<% else %>
<< question.body | body >>
<% endif %>

<% for run in runs(paper, question) %>
<% set is_pair = run.parts | length > 1 %>
<% set kept = "true" if run.is_kept else "false" %>
<% if is_pair %>
#forms.together(lines: << run.parts[-1] | room | safe >>, kept: << kept | safe >>, close: << paper.is_compact | lower | safe >>)[
<% endif %>
<% for part in run.parts %>
<< part_of_question(part, "false" if is_pair else kept) >>
<% endfor %>
<% if is_pair %>
]
<% endif %>
<% endfor %>
<% if question.solution %>

#solution

<< question.solution | blocks >>
<% endif %>
<% if question.link %>
<% set code = question.link | symbol %>

#forms.link-code(`<< code.svg | safe >>`.text, << code.millimetres | safe >>mm)[<< question.link_caption >>]
<% elif question.footnote %>

#small-print[<< question.footnote >>]
<% endif %>

<% endfilter %>
<% endfor %>
<% if paper.formula_sheet %>
#heading(level: 2)[<< text("Formula sheet") >>]

#block(sticky: << (not paper.is_compact) | lower | safe >>)[<< paper.formula_sheet | formulas >>]
<% endif %>
<% block end %><% endblock %>
<% if is_apart %>

#pagebreak(to: "odd")
#heading(level: 2)[<< text("Answer sheet") >>]
<< how_to_fill_in() >>

<% for question in paper.questions %>
#forms.answer-line([<< question.number >>],
<% for part in question.parts %>
  ([<< part.letter >>], <% if part.grid | breadth < 0.9 and part.grid is not long %>true<% else %>false<% endif %>, << (part.grid.fields | length > 1) | lower | safe >>, [<< part.grid | grid >>]),
<% endfor %>
)
<% endfor %>
<% endif %>
