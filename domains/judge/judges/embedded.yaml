# For the embedded models, which check plain statements and read only the fields that a question names.
extends: jev
questions:
  meets: "From {answer}: {criterion}"
  finds: "In {answer}: {criterion}"
  level: "From {answer}: {criterion}"
  applies: "From {answer}: {criterion}"
  breaks: "Against {answer}: {criterion}"
  denies: null
  addresses: null
  where: "Which shows: {gist}"
  next: "Find: {gist}"
rules: ""
task_words: 1000
name_places: false
choices: [read, neighbours, search, sources, files, changes]
doubt: 0.15
sure: 0.5
hopeless: 0.15
whole_words: 600
passage_words: 100
first: 5
rounds: 2
offers: 4
takes: 2
keep: 0
rerank: 100
share_requests: false
