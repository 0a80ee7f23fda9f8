package io.penstock.operator.admission;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Admission's answer to a demand. */
public sealed interface Decision {
  /** {@code bytesPerThread} is null unless a quota limits the rate. */
  record Granted(int threads, @Nullable Long bytesPerThread, List<String> quotas)
      implements Decision {}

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

  /** What keeps a budget from a job that no other is ahead of. */
  record Shortage(int inUse, int setAside) {}

  /**
   * The budget that holds the job up. A job behind others gets no figures, so that a moving queue
   * rewrites no status.
   */
  record Waiting(Quotas.Budget budget, @Nullable Shortage next) implements Decision {
    public String summary() {
      return budget.direction().word() + "s of " + budget.quota();
    }

    public String message() {
      boolean share = budget.namespace() != null;
      String connections =
          "waiting for "
              + budget.direction().word()
              + " connections of "
              + (budget.isDefault()
                  ? "the default quota for " + budget.quota()
                  : "quota \"" + budget.quota() + "\"");
      String raise =
          "ask an administrator to raise the limit ("
              + (share ? "maxPerNamespace" : budget.direction().field())
              + (budget.isDefault() ? " of a new ConnectionQuota)" : ")");
      if (budget.limit() == 0) {
        return connections + ", which allows none; " + raise;
      }
      return connections
          + (next == null
              ? ", behind other jobs"
              : ": "
                  + next.inUse
                  + " of "
                  + (share ? "this namespace's " : "")
                  + budget.limit()
                  + " in use"
                  + (next.setAside > 0 ? ", and " + next.setAside + " kept for earlier jobs" : ""))
          + "; stagger the jobs, or "
          + raise;
    }
  }
}
