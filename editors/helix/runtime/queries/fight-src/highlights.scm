; The C grammar finds the comments; everything else is a path.
[(translation_unit) (ERROR)] @string

(comment) @comment
