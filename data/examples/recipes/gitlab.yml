# GitLab: save this as .gitlab-ci.yml, and ci-job in the repository's top folder.
# Add a before_script that installs ttkit and builds your program.
tests:
  script:
    - ./ci-job tests
  artifacts:
    when: always
    paths:
      - artifacts/
    reports:
      junit: artifacts/junit.xml
