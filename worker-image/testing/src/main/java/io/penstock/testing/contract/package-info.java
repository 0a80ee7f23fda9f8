/** The suite that every connector passes. It drives the command with manifests, as a user would. */
@NullMarked
package io.penstock.testing.contract;

import org.jspecify.annotations.NullMarked;
