/** What is known of a run: whose it is, its plan, and how far it has come. */
@NullMarked
package io.penstock.engine.run;

import org.jspecify.annotations.NullMarked;
