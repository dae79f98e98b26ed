# A worker. Build it from the repository's root:  docker build -f deployments/Dockerfile -t switch-tasks .
FROM python:3.14-slim

# For scans, old Office formats and chess opponents. Each can be left out.
RUN apt-get update \
    && apt-get install -y --no-install-recommends tesseract-ocr libreoffice-writer libreoffice-calc libreoffice-impress stockfish \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /src
COPY constraints.txt .
COPY pyproject.toml README.md LICENSE ./
COPY switch_tasks switch_tasks
COPY domains domains
COPY flows flows
RUN pip install --no-cache-dir -c constraints.txt ".[local,s3]"
COPY deployments/prefect.yaml .

RUN useradd --create-home --uid 1000 worker && install -d -o worker /data /home/worker/.cache
USER worker
ENV DO_NOT_TRACK=1
CMD ["prefect", "worker", "start", "--type", "process", "--pool", "switch-tasks", "--limit", "1"]
