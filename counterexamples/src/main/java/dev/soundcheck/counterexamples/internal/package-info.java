/** Asks the subject of a stored counterexample again. Not supported API. */
@NullMarked
package dev.soundcheck.counterexamples.internal;

import org.jspecify.annotations.NullMarked;
