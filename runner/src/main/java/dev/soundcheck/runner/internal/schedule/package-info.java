/** Runs tasks on several threads, and passes their results on in input order. */
@NullMarked
package dev.soundcheck.runner.internal.schedule;

import org.jspecify.annotations.NullMarked;
