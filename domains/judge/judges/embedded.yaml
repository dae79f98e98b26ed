# For the embedded model, which checks plain statements and reads only the fields that a question names.
questions:
  meets: "From {answer}: {criterion}"
  breaks: "From {answer}: {opposite}"
  where: "Which shows: {gist}"
  next: "Find: {gist}"
rules: ""
task_words: 0
name_places: false
choices: [read, neighbours, search, files, changes]
threshold: 0.5
sure: 0.5
hopeless: 0.15
whole_words: 600
passage_words: 100
first: 5
rounds: 2
offers: 4
takes: 2
keep: 0
evidence: 5
rerank: 100
share_requests: true
