"""The audit's checks. Each turns what a method measured into findings, and says what they rest on."""
