package io.penstock.engine.spi;

/**
 * How a destination makes a slice's rows final.
 *
 * @param atomic whether rows and their mark in the ledger share a transaction. Otherwise writing a
 *     slice again replaces it.
 * @param staged whether the rows wait elsewhere until {@link Destination#publish}
 */
public record Commit(boolean atomic, boolean staged) {}
