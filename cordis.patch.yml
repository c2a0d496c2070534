# The first row runs the engine. Each of the others is a stage that can be disabled by itself; they
# keep the ids of the earlier plugins, so that existing profile patches go on working.
- insert:
    - id: watchkeep
      name: dsh-watchkeep
    - id: workspace-change-awareness
      name: dsh-watchkeep/workspace
    - id: project-context
      name: dsh-watchkeep/archive
    - id: project-memory
      name: dsh-watchkeep/memory
    - id: project-autolearn
      name: dsh-watchkeep/autolearn
    - id: project-handoff
      name: dsh-watchkeep/handoff
