/** The command line: arguments and terminal output, and no logic. */
@NullMarked
package dev.soundcheck.cli;

import org.jspecify.annotations.NullMarked;
