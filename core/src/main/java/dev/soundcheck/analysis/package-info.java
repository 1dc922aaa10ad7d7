/**
 * Static analyses of integer code: ranges, known bits, loops and add recurrences.
 *
 * <p>Every statement about a value means that, in each execution free of undefined behaviour, the
 * value is poison or satisfies it. Nothing here shares arithmetic with the interpreter, which is
 * what these analyses are checked against.
 */
@NullMarked
package dev.soundcheck.analysis;

import org.jspecify.annotations.NullMarked;
