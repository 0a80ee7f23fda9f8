package io.penstock.operator.admission;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Admission's answer to a demand. */
public sealed interface Decision {
  /** Whether a job that has heard an earlier answer must hear this one at once. */
  default boolean isNewsAfter(@Nullable Decision earlier) {
    return !equals(earlier);
  }

  record Granted(int threads, List<String> quotas) implements Decision {}

  /** An earlier job has not been looked at yet. */
  record Undecided() implements Decision {}

  /** The chart requires a quota, and none names the endpoint. */
  record Unquoted(String endpoint) implements Decision {

    public String message() {
      return "no ConnectionQuota names "
          + endpoint
          + ", and this cluster requires one; ask an administrator to create it";
    }
  }

  /**
   * The budget that holds the job up. With {@code ownNamespace}, the figures are those of its
   * namespace's share.
   */
  record Waiting(Quotas.Budget budget, boolean ownNamespace, int needed, int inUse, int ahead)
      implements Decision {
    /** The queue's moving is no news until the job is at its front. */
    @Override
    public boolean isNewsAfter(@Nullable Decision earlier) {
      return !(earlier instanceof Waiting known)
          || (budget.quota().equals(known.budget.quota())
              && budget.direction() == known.budget.direction()
              && !budget.equals(known.budget))
          || (ahead == 0 && known.ahead > 0);
    }

    public String message() {
      String quota =
          budget.isDefault()
              ? "the default quota for " + budget.quota()
              : "quota \"" + budget.quota() + "\"";
      String use =
          ownNamespace
              ? inUse + " of this namespace's " + budget.perNamespace()
              : inUse + " of " + budget.limit();
      String field = ownNamespace ? "maxPerNamespace" : budget.direction().field();
      return "waiting for "
          + needed
          + " "
          + budget.direction().word()
          + (needed == 1 ? " connection of " : " connections of ")
          + quota
          + ": "
          + use
          + " in use, "
          + ahead
          + (ahead == 1 ? " job" : " jobs")
          + " ahead; stagger the jobs, or raise the limit ("
          + field
          + (budget.isDefault() ? " of a new ConnectionQuota)" : ")");
    }
  }
}
