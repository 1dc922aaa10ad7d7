/** The run of each command that reads files: what it checks, and in which order. */
@NullMarked
package dev.soundcheck.runner.internal.command;

import org.jspecify.annotations.NullMarked;
