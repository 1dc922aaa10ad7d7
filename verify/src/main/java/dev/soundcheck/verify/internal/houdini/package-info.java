/** Finds the candidates that prove one another by induction. */
@NullMarked
package dev.soundcheck.verify.internal.houdini;

import org.jspecify.annotations.NullMarked;
