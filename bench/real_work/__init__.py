"""What nested items, indexes, filters, tokens and signatures cost, each beside a simpler base."""
