; The C grammar finds the comments, texts and numbers.
(comment) @comment

(string_literal) @string

(number_literal) @constant.numeric
