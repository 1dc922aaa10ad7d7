/** Applies rules and other rewrites to functions, and finds the place for new instructions. */
@NullMarked
package dev.soundcheck.rewrite.internal;

import org.jspecify.annotations.NullMarked;
