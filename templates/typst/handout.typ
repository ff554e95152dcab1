#import "style.typ": *
#show: sheet.with(
  paper: "<< look.paper | safe >>",
  name: [<< handout.title >>],
  running: [<% if look.course %><< look.course >> · <% endif %><< handout.title >>],
)
#masthead((<% for line in (look.header, look.course) if line %>[<< line >>],<% endfor %>), [<< handout.title >>], <% if logo %>"logo.svg"<% else %>none<% endif %>)

<< handout.blocks | blocks >>
