package io.penstock.engine.spi;

import java.util.List;
import java.util.Map;

/** What a job's earlier runs have left for it. Reading them writes nothing. */
public interface JobState {
  JobState NONE =
      new JobState() {
        @Override
        public Map<String, String> recall(List<String> ids) {
          return Map.of();
        }

        @Override
        public boolean exist() {
          return false;
        }
      };

  /** The values of those of some {@link Checkpoint checkpoints} that exist, by id. */
  Map<String, String> recall(List<String> ids);

  boolean exist();
}
