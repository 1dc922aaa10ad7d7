/** What the command line needs that is neither an argument nor output. */
@NullMarked
package dev.soundcheck.cli.internal;

import org.jspecify.annotations.NullMarked;
