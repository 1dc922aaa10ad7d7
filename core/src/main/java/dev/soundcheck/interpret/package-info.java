/** The reference interpreter: the plain statement of what the IR means. */
@NullMarked
package dev.soundcheck.interpret;

import org.jspecify.annotations.NullMarked;
