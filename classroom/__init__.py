"""Teaching induction: rooms for a class on phones, and sheets for a class on paper."""
