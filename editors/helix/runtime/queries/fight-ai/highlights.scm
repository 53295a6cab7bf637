; inherits: c

; The C grammar reads Daedalus's own keywords as names.
([(identifier) (type_identifier)] @keyword.storage.type
  (#match? @keyword.storage.type "^(?i)(instance|prototype|class|const|var|func)$"))
