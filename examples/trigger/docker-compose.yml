# Freshet, a trigger on the table `orders`, and a handler. README.md shows how to try it.
services:
  freshet:
    build: ../..
    image: freshet
    command: serve --db data/freshet.db
    ports:
      - 127.0.0.1:8000:8000
    volumes:
      - database:/home/dynamodblocal/data

  trigger:
    image: freshet
    pull_policy: never
    command: >-
      trigger orders --url http://handler:8080 --checkpoint data/orders.checkpoint
      --max-retries 3 --bisect --on-failure data/failed.jsonl
    environment:
      AWS_ENDPOINT_URL: http://freshet:8000
    healthcheck:
      disable: true
    volumes:
      - progress:/home/dynamodblocal/data
    depends_on:
      - freshet
      - handler

  handler:
    image: python:3-slim
    command: python -u /handler.py 0.0.0.0 8080
    init: true
    volumes:
      - ./handler.py:/handler.py:ro

volumes:
  database:
  progress:
