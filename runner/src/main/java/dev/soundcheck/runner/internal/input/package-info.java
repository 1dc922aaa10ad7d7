/** Finds and reads the files that a command is given. */
@NullMarked
package dev.soundcheck.runner.internal.input;

import org.jspecify.annotations.NullMarked;
