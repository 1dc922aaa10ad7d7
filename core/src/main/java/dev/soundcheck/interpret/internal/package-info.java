/** Shows the pointers and the memory of an execution as a person would draw them. */
@NullMarked
package dev.soundcheck.interpret.internal;

import org.jspecify.annotations.NullMarked;
