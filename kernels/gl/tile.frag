// Writes the ID.

flat in uint id;

void main() { write_id(id); }
