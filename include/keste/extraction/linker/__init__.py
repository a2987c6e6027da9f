"""The linker: an encoder with a LoRA adapter that says which figures are facts and points at their fields."""
