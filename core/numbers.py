import pandas as pd
def with_numbers(cells):
    for c in cells:
        try: cells[c] = cells[c].astype(float)
        except ValueError: pass
    return cells
