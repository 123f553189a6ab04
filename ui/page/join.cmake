# Writes `licences`, `libraries` and `modules` to `output` as one module.
#
# The modules lose their imports and share a scope. So their top-level names are distinct (a clash
# is a syntax error), and only the last of them may use another's constants as it loads.
set(script "")
foreach(file IN LISTS licences)
  file(READ ${file} text)
  string(REPLACE "\n" "\n// " text "// ${text}")
  string(APPEND script "${text}\n")
endforeach()
foreach(file IN LISTS libraries)
  file(READ ${file} text)
  string(APPEND script "${text}\n;\n")
endforeach()
foreach(file IN LISTS modules)
  file(READ ${file} text)
  string(REGEX REPLACE "\nimport {[^}]*} from \"[^\"]*\";" "" text "\n${text}")
  string(REPLACE "\nexport " "\n" text "${text}")
  string(APPEND script "${text}")
endforeach()
file(WRITE ${output} "${script}")
