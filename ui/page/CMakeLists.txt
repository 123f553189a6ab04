# The page becomes one style sheet and one script, so that a report can hold them inline.
strop_layer(page)

set(prism /usr/share/nodejs/prismjs/components)
set(libraries
    /usr/share/javascript/chart.js/chart.min.js /usr/share/nodejs/diff/dist/diff.js
    ${prism}/prism-core.min.js ${prism}/prism-clike.min.js ${prism}/prism-c.min.js
    ${prism}/prism-llvm.min.js)
set(licences /usr/share/doc/libjs-chart.js/copyright /usr/share/doc/node-diff/copyright
             /usr/share/doc/node-prismjs/copyright)
file(GLOB modules CONFIGURE_DEPENDS */*.js)
list(APPEND modules ${CMAKE_CURRENT_SOURCE_DIR}/main.js)
file(GLOB styles CONFIGURE_DEPENDS style/*.css)

set(out ${CMAKE_CURRENT_BINARY_DIR})
add_custom_command(
  OUTPUT ${out}/page.js
  COMMAND ${CMAKE_COMMAND} "-Dlicences=${licences}" "-Dlibraries=${libraries}"
          "-Dmodules=${modules}" -Doutput=${out}/page.js -P ${CMAKE_CURRENT_SOURCE_DIR}/join.cmake
  DEPENDS join.cmake ${licences} ${libraries} ${modules}
  VERBATIM)
add_custom_command(
  OUTPUT ${out}/page.css
  COMMAND ${CMAKE_COMMAND} -E cat ${styles} > ${out}/page.css
  DEPENDS ${styles})

strop_embed(strop_page page_html index.html)
strop_embed(strop_page page_style ${out}/page.css)
strop_embed(strop_page page_script ${out}/page.js)
