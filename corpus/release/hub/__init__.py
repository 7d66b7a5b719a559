"""Pushing releases to the Hugging Face Hub, or to any server in HF_ENDPOINT that speaks its protocol."""
