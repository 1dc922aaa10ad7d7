package dev.soundcheck.rewrite.internal.place;

/**
 * Says that an operand of an instruction in the function is to read a new value.
 *
 * @param value the name of a new instruction
 * @param user the point just before the instruction
 * @param operand from 0; for a phi it also picks the edge on which the value is needed
 */
public record Use(String value, InsertionPoint user, int operand) {}
