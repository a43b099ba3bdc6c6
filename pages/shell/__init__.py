"""What every page needs: navigation, the address, shared work, uploads and safe text."""
