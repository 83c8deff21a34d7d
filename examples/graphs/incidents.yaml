# research run --graph incidents.yaml Corvane
name: incidents
phases:
  by_cause:
    step: sql
    database: incidents.csv
    query: select cause, count(*) as incidents, sum(minutes) as minutes from incidents where vendor = :query group by 1 order by 3 desc
  report: {step: report, needs: [by_cause]}
