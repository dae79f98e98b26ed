# For a chat model whose server keeps the start of a prompt, so that each question goes alone.
# Every question is a request of its own, so there are few of them and they are short.
extends: jev
questions:
  meets: "Does the answer meet this criterion: {criterion}"
  finds: "Going only by what {answer} shows, does the answer meet this criterion: {criterion}"
  denies: null
  where: null
  next: null
rules: "" # The system prompt says the same.
name_places: false
first: 3
rounds: 2
keep: 0 # With no `where`, the passage shown again may not be the one that met the item.
hopeless: 0.1
share_requests: false
