/** The suite that every connector passes. */
@NullMarked
package io.penstock.testing.contract;

import org.jspecify.annotations.NullMarked;
