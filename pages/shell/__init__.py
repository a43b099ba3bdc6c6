"""What every page needs: navigation, shared work, safe text and the style sheet."""
