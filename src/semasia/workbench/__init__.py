"""The local server behind the report's page.

server       the routes, and who may ask
desk         a result with its corpus: a word's page, its uses, and corrections
concordance  filters, sorts and pages a word's uses
start        from texts to a result, for someone who types no second command
"""
