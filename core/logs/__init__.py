"""A visitor's training log: read it as series, choose the validation curve, advise a patience."""
