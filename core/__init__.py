"""All of the lab's computation. Nothing here imports Streamlit or Altair."""
