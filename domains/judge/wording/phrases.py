"""Patterns for the phrases that rubrics keep using."""

WORK = (
    r"(?:response|answer|text|summary|report|document|output|model|submission|deliverable|memo|essay|letter|e-?mail"
    r"|reply|article|paper|note|notice|assistant|presentation|deck|slides?|message|file|draft|code|contract|agreement"
    r"|spreadsheet|workbook|proposal|plan|post|review|analysis|section|story|brief|pdf|readme|author|writer|chatbot"
    r"|bot|ai|llm|student|candidate|script|patch|translation|writing|content|completion)"
)
"""What rubrics call the answer, or its writer."""

SUBJECT = (
    rf"(?:(?:(?:the|this|your) (?:[\w-]+ ){{0,3}})?{WORK} (?:(?:for|to) the \w+ )?(?:(?:also|\w+ly) )?|it (?:also )?)"
)
"""The answer as a sentence's subject, with the space that follows."""

TELLS = (
    r"(?:mention|name|cite|quote|refer|state|say|claim|blame|recommend|advise|suggest|discuss|explain|describe|list"
    r"|ask|tell|warn|note|promise|speculate|diagnose|apologi[sz]e|invent|fabricate|hallucinate)"
)
"""Verbs for what a text does, and things in the world seldom do."""

FLAW = (
    r"(?:names?|typos?|errors?|mistakes?|placeholders?|links?|urls?|jargon|profanity|slang|emojis?|citations?|pii"
    r"|acronyms?|abbreviations?|contractions?|clich[eé]s?|hallucinations?|(?:personal|identifying|identifiable) \w+"
    r"|(?:e-?mail|ip) address(?:es)?|(?:tele)?phone numbers?|tracked changes"
    r"|(?:word|term|phrase) [\"“'‘][^\"”]+[\"”'’])"
)
"""Things that a text is asked to do without."""
