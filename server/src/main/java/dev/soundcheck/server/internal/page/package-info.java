/** What the page needs beyond verdicts: its files, its menu, values by line, and repairs. */
@NullMarked
package dev.soundcheck.server.internal.page;

import org.jspecify.annotations.NullMarked;
