# Groups, sorts, counts and rewrites the first $articles articles.
def thread: ., (.replies[] | thread);

.[:$articles]
| (group_by(.author) | map({author: .[0].author, count: length, best: (map(.score) | max)}) | sort_by(-.count) | .[:5]),
  ([.[] | thread | .votes // 0] | add),
  ([.[].text | split(" ")[]] | group_by(.) | map({key: .[0], value: length}) | sort_by(-.value, .key) | .[:5]),
  (map(select(.draft | not) | del(.replies) | .title |= ascii_downcase) | tojson | fromjson | map(.title) | unique | length),
  ([.[].tags[]] | unique | join(",") | length)
