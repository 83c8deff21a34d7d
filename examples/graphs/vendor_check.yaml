# INCIDENTS_URL=incidents.csv research run --graph vendor_check.yaml Corvane --in https://docs.example.com/
name: vendor_check
phases:
  manual:    {step: crawl}
  incidents: {step: sql, database: "${INCIDENTS_URL}", query: "select * from incidents where vendor = :query"}
  news:      {step: search, query: "{query} outage"}
  answer:    {step: answer, needs: [manual, incidents, news]}
  report:    {step: report, needs: [answer, incidents]}
